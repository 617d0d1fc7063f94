// Goes on from a launch to the table, which takes this page's place in the history.

import { fragmentFor } from "./ticket.js";

const { table, ticket } = document.getElementById("launch").dataset;
location.replace(`${table}#${fragmentFor(ticket)}`);
