import { Explore } from "./explore.js";

/** An explorer whose one slider also follows a drag across the strip of scores. */
class Threshold extends Explore {
  connectedCallback() {
    super.connectedCallback();
    let start;
    const drag = ({ clientX }) => {
      const { left, width } = this.querySelector(".lk-lanes").getBoundingClientRect();
      const share = (clientX - left) / width;
      return this.go(() => {
        const gaps = this.data.stops.map((stop) => Math.abs(stop - share));
        return gaps.indexOf(Math.min(...gaps));
      });
    };
    this.onpointerdown = (event) => {
      if (event.button || !event.target.closest(".lk-scores")) return;
      start = event;
      event.preventDefault();
      this.setPointerCapture(event.pointerId);
      // A finger may have come down to scroll, so it has to move sideways or lift first.
      if (event.pointerType !== "touch") drag(event);
    };
    this.onpointermove = (event) => {
      if (!start) return;
      const isSideways = Math.abs(event.x - start.x) > Math.abs(event.y - start.y);
      if (isSideways || event.pointerType !== "touch") drag(event);
    };
    this.onpointerup = async (event) => {
      if (!start) return;
      start = null;
      this.querySelector("input").focus({ preventScroll: true, focusVisible: false });
      await drag(event);
      this.jump();
    };
    this.onpointercancel = () => (start = null);
  }
}

customElements.define("lk-threshold", Threshold);
