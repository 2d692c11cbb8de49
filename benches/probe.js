// browser.py adds this to the page. It tells the server when the prompt is up, and then runs its steps.

export {};

/** @returns {Promise<number>} the display's frames a second */
async function displayRate() {
  const start = await new Promise(requestAnimationFrame);
  let end = start;
  for (let frame = 0; frame < 120; frame++) end = await new Promise(requestAnimationFrame);
  return 120_000 / (end - start);
}

/** @param {string} label */
async function click(label) {
  const buttons = Array.from(document.querySelectorAll("button"));
  buttons.findLast((button) => button.checkVisibility() && button.textContent?.trim().startsWith(label))?.click();
  await new Promise((resolve) => setTimeout(resolve, 300));
}

while (!document.querySelector("#hint")?.textContent?.includes("RUN 30")) {
  await new Promise(requestAnimationFrame);
}
let answer = String(performance.now());
for (;;) {
  const steps = await (await fetch("probe", { method: "POST", body: answer })).json();
  let printed = "";
  if (typeof steps === "string") for (const label of ["Menu", "Play...", steps]) await click(label);
  else printed = steps.length > 0 ? Reflect.get(window, "spectris").run(steps) : await displayRate();
  answer = `${performance.now()} ${printed}`;
}
