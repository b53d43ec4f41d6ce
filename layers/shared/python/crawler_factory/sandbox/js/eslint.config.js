import js from "@eslint/js";

export default [
  js.configs.recommended,
  { files: ["sandbox/js/*.js"], languageOptions: { globals: { URL: "readonly" } } },
  {
    // These functions are pasted into extractors, where Algolia may run an old engine.
    files: ["extract/js/*.js"],
    languageOptions: {
      ecmaVersion: 2017,
      sourceType: "script",
      globals: { $: "readonly", url: "readonly" },
    },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
