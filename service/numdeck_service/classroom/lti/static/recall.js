// Launch: take the secret back from the platform, and show it to the server.

import { get, page, put } from "./storage.js";

const secret = await get();
if (secret) await put(null);
page.elements.stored.value = secret;
page.submit();
