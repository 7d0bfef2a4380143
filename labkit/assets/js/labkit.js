import "./copy.js";
import "./player.js";
import "./quiz.js";
import "./chart.js";
import "./explore.js";
import "./threshold.js";
import "./trace.js";
import "./material.js";
