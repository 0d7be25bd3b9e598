export { firstSteps } from "../components/dm/first-steps.js";
export { dmPane as dmDesk } from "./dm-pane.js";
