import js from "@eslint/js";

// TypeScript knows each file's globals, and reports the names that are not defined.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
