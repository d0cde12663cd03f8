// fit shrinks a slide's text until it fits the screen, since a clicker cannot scroll. The answer
// has its room before it is revealed, so revealing it moves nothing.
const main = document.querySelector("main"), smallest = 60; // percent

export function fit() {
  for (let percent = 100; percent >= smallest; percent -= 4) {
    main.style.setProperty("--fit", percent / 100);
    if (main.scrollHeight <= main.clientHeight) break;
  }
}

addEventListener("resize", fit);
