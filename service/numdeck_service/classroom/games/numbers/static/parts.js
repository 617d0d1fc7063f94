// The numbers game's parts of the play page.

import { askFirst } from "../confirm.js";
import { word } from "../messages.js";
import { addParts } from "../parts.js";
import { setUpAnswers } from "./answers.js";

addParts({
  ".answers": setUpAnswers,
  ".loses-points": (button) => askFirst(button, () => word("script.start_again")),
});
