/** Starts the page. Each part adds its panels and commands when it is imported. */

import "./shell/index.js";

import { start } from "./core/documents.js";

start();
