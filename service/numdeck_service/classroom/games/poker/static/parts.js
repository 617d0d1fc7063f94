// Calculator Poker's parts of the play page.

import { addParts } from "../parts.js";
import { setUpCalculator } from "./calculator.js";
import { setUpOrdering, setUpRow } from "./hand.js";

addParts({ ".ordering": setUpOrdering, ".calculator": setUpCalculator, ".row-fields": setUpRow });
