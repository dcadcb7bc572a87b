import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: "A name must stay text." },
        { property: "toLocaleString", message: "No locale may change a number." },
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
