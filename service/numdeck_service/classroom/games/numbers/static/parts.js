// The numbers game's parts of the play page.

import { addParts } from "../parts.js";
import { setUpAnswers } from "./answers.js";
import { setUpTapping } from "./tapping.js";

addParts({
  ".answers": setUpAnswers,
  ".tapping": setUpTapping,
});
