import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-sequences": "error", "no-void": "error" } },
  { files: ["static/**"], languageOptions: { globals: { ...globals.browser, Idiomorph: "readonly", idb: "readonly" } } },
  { files: ["standalone/**"], languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
