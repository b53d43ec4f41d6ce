import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "JSXText[value=/[A-Za-z]/]", message: "Copy belongs in messages.ts." },
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "A site's text stays text.",
        },
      ],
    },
  },
];
