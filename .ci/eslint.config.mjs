// Run from the repository's root: .ci/node_modules/.bin/eslint -c .ci/eslint.config.mjs templates
import js from "@eslint/js";

const browser = `addEventListener atob Blob DecompressionStream document DOMPoint history
  localStorage matchMedia print Response scrollTo setInterval window`;

export default [
  js.configs.recommended,
  {
    languageOptions: {
      ecmaVersion: 2022,
      sourceType: "script",
      // No fetch, XMLHttpRequest or the like: the page never asks for anything.
      globals: Object.fromEntries(browser.split(/\s+/).map((name) => [name, "readonly"])),
    },
    rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" },
  },
];
