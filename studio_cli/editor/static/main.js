/** Starts the page. Each part adds its panels and commands when it is imported. */

import "./shell/index.js";
import "./library/index.js";
import "./outline/index.js";
import "./inspector/index.js";
import "./tables/index.js";
import "./findings/index.js";
import "./publish/index.js";
import "./map/index.js";
import "./graph/index.js";
import "./play/index.js";
import "./stage/index.js";
import "./timeline/index.js";
import "./languages/index.js";

import { start } from "./core/documents.js";

start();
