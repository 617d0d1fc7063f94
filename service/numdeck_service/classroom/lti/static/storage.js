// The platform's postMessage storage, which stands in for a cookie inside its frames.

// A platform may never answer: Canvas's phone apps do not. One that stored for us is only slow.
const PUT_TIMEOUT_MS = 3000;
const GET_TIMEOUT_MS = 10_000;
const RESEND_MS = 200;
const OLDER_PREFIX = "org.imsglobal.";

export const page = document.getElementById("storage");
const { target, origin, slot } = page.dataset;

function storageFrame() {
  const platform = window.parent === window ? window.opener : window.parent;
  try {
    return target === "_parent" ? platform : platform?.frames[target];
  } catch {
    return null; // naming a frame that another site lacks is a security error
  }
}

/** The platform's reply under either name of the subject, or null if there is none. */
function ask(subject, fields, timeout) {
  const names = [subject, `${OLDER_PREFIX}${subject}`];
  return Promise.any(names.map((name) => askOnce(name, fields, timeout))).catch(() => null);
}

/** Rejects if the platform refuses or stays silent. */
function askOnce(subject, fields, timeout) {
  const message = { subject, message_id: crypto.randomUUID(), key: slot, ...fields };
  const send = () => storageFrame()?.postMessage(message, origin);
  return new Promise((resolve, reject) => {
    // The platform's frame may still be loading.
    const resending = setInterval(send, RESEND_MS);
    const settle = (reply) => {
      clearInterval(resending);
      reply ? resolve(reply) : reject();
    };
    setTimeout(settle, timeout, null);
    addEventListener("message", ({ data, origin: sender }) => {
      const isReply = data?.subject === `${subject}.response` && data.message_id === message.message_id;
      if (sender === origin && isReply) settle(data.error ? null : data);
    });
    send();
  });
}

export const put = async (value) => (await ask("lti.put_data", { value }, PUT_TIMEOUT_MS)) !== null;
export const get = async () => (await ask("lti.get_data", {}, GET_TIMEOUT_MS))?.value ?? "";
