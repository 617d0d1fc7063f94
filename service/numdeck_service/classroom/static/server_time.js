// The time by the server's clock, which a slow request or a slow reply must not skew.

let lead = Infinity; // how far the server's clock is ahead of the browser's, in milliseconds

/**
 * The server read its clock somewhere between a request's start and now, which bounds the lead.
 * The quickest request gives the closest bound, and errs so that the page is never behind.
 * A lead outside the bounds is from before one of the clocks was set.
 */
export function noteServerTime(time, sentAt) {
  const [least, most] = [time - Date.now(), time - sentAt];
  if (lead > most || lead < least) lead = most;
}

export function serverTime() {
  return Date.now() + lead;
}
