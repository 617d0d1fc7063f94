// Calculator Poker on the board, which deals it no rounds.

import { runBoard } from "../board.js";

runBoard();
