import js from "@eslint/js";
import globals from "globals";

const NODE_CODE = ["eslint.config.mjs", "bench/**", "web/build/**"];
const FOUNDRY_GLOBALS =
  "Actor ChatMessage Combat CONFIG CONST Hooks Item Roll canvas dnd5e foundry fromUuid fromUuidSync game libWrapper ui";
const AS_TEXT = "Users' text must stay text: build nodes with h().";

export default [
  { ignores: [".venv*/", "dist/", "**/bundle/", "web/generated/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  { files: NODE_CODE, languageOptions: { globals: globals.node } },
  { ignores: NODE_CODE, languageOptions: { globals: globals.browser } },
  {
    files: ["foundry-module/**/*.{js,mjs}", "tests/**/*.{js,mjs}"],
    languageOptions: {
      globals: Object.fromEntries(FOUNDRY_GLOBALS.split(" ").map((name) => [name, "readonly"])),
    },
  },
  {
    files: ["foundry-module/**/*.{js,mjs}", "web/**/*.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: AS_TEXT,
        })),
        ...["randomUUID", "subtle"].map((property) => ({
          object: "crypto",
          property,
          message: "Pages served over plain HTTP do not have it.",
        })),
      ],
    },
  },
];
