import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  // The type checker knows the browser's names.
  { files: ["testing/timeline/page/*.js"], rules: { "no-undef": "off" } },
  { files: ["**/*.mjs"], languageOptions: { globals: { console: "readonly" } } },
);
