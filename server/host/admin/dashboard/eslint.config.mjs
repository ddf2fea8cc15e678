import js from "@eslint/js";

// TypeScript knows the browser's names, and finds those that are not defined.
export default [js.configs.recommended, { rules: { eqeqeq: "error", "prefer-const": "error", "no-undef": "off" } }];
