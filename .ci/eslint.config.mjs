// Run from the repository's root: .ci/node_modules/.bin/eslint -c .ci/eslint.config.mjs templates web
import js from "@eslint/js";

const globals = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, "readonly"]));

export default [
  js.configs.recommended,
  {
    languageOptions: {
      ecmaVersion: 2022,
      // No fetch, XMLHttpRequest or the like: the single file never asks for anything.
      globals: globals(`addEventListener atob Blob DecompressionStream document DOMPoint history
        localStorage location matchMedia print Response scrollTo setInterval setTimeout window`),
    },
    rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["templates/site/**"],
    languageOptions: {
      globals: globals(`caches clearTimeout console crypto fetch FormData indexedDB navigator Option
        postMessage self TransformStream URL URLSearchParams Worker`),
    },
  },
  { files: ["web/**"], languageOptions: { globals: globals("process") } },
];
