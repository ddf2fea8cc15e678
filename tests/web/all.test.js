// One after another, since each wants the machine to itself.
import "./sdk.test.js";
import "./page.test.js";
import "./package.test.js";
