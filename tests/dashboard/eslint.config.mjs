import js from "@eslint/js";

// TypeScript knows the names of Node.js and the browser, and finds those that are not defined.
export default [js.configs.recommended, { rules: { eqeqeq: "error", "prefer-const": "error", "no-undef": "off" } }];
