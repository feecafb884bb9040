// A still figure, drawn by Python.
const SMALLEST_SCALE = 0.75;

export default function ({ data, parentElement }) {
  const frame = parentElement.querySelector(".figure") ?? document.createElement("div");
  frame.className = "incparse figure";
  frame.innerHTML = data.svg;
  const figure = frame.firstElementChild;
  figure.style.minWidth = `${SMALLEST_SCALE * figure.getAttribute("width")}px`;
  parentElement.append(frame);
}
