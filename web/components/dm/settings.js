export { houseRules as settingsForm } from "../house-rules/index.js";
