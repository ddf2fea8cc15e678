import js from "@eslint/js";

// The tests use the names of both Node.js and the browser.
export default [js.configs.recommended, { rules: { eqeqeq: "error", "prefer-const": "error", "no-undef": "off" } }];
