// Login: leave the secret with the platform, or else fall back on the cookie.

import { page, put } from "./storage.js";

const { secret, onward, otherwise } = page.dataset;
location.replace((await put(secret)) ? onward : otherwise);
