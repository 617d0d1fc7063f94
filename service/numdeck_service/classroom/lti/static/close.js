// Tells the platform that registration is over. The message holds nothing, so anyone may hear it.

document.getElementById("close").addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
