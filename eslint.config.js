import js from "@eslint/js";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and reports any other.
      "no-undef": "off",
      eqeqeq: "error",
      "no-nested-ternary": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...PARSES_HTML.map((property) => ({ property, message: "Use h(), which keeps text as text." })),
      ],
    },
  },
];
