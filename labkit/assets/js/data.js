/** The JSON in an element's own <lk-data>, inline or in a file. */
export async function readData(element) {
  const data = element.querySelector(":scope > lk-data");
  const src = data.getAttribute("src");
  if (!src) return JSON.parse(data.textContent);
  const response = await fetch(src);
  if (!response.ok) throw new Error(`${src}: ${response.status}`);
  return response.json();
}

/** Resolves when an element is shown near the viewport, or takes the focus. */
export function whenNear(element) {
  return new Promise((resolve) => {
    const arrive = () => resolve(observer.disconnect());
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && arrive(),
      { rootMargin: "600px" },
    );
    observer.observe(element);
    element.addEventListener("focusin", arrive, { once: true });
  });
}
