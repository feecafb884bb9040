// The entry point of the Streamlit component. It runs again whenever the page's data changes.

const mounted = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, new (data.game ? Game : Player)(parentElement));
  }
  const view = mounted.get(parentElement);
  view.send = setTriggerValue;
  if (view.source !== data.json) view.load(JSON.parse(data.json));
  view.source = data.json;
  if (data.forest) view.receive(JSON.parse(data.forest));
  return () => {
    view.close();
    view.root.remove();
    mounted.delete(parentElement);
  };
}
