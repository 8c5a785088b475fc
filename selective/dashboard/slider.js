// Every slider shares one line to the server: one message in flight, and only the latest value of each slider waiting.
const line = (window.selectiveLine ??= { inFlight: null, waiting: new Map(), click: null });
const PATIENCE_MS = 20000;
const PAUSE_MS = 300;
const CLICKABLE = "[data-testid=stMain] button, a[href]";

const isBusy = () => line.inFlight !== null || line.waiting.size > 0;

function advance() {
    if (line.pause) return;
    if (line.inFlight) {
        // The end of the page and the slider's data both name the last message heard. Either may arrive first.
        const { slider, id, since } = line.inFlight;
        const isDrawn = document.querySelector("[data-drawn]")?.dataset.drawn === id;
        const isAnswered = slider.data.heard === id || !slider.isConnected;
        if (!(isDrawn && isAnswered) && performance.now() - since < PATIENCE_MS) return;
        line.inFlight = null;
    }
    for (const [slider, message] of line.waiting) {
        line.waiting.delete(slider);
        line.inFlight = { slider, id: Math.random().toString(36).slice(2), since: performance.now() };
        slider.send({ ...message, id: line.inFlight.id });
        setTimeout(advance, PATIENCE_MS);
        return;
    }
    document.querySelectorAll(".live-slider").forEach((slider) => slider.show?.());
    // The chart takes a moment longer than the text to draw the page's own data.
    setTimeout(() => isBusy() || window.selectiveFrames?.(-1), PAUSE_MS);
    const text = line.click;
    line.click = null;
    if (text) setTimeout(() => [...document.querySelectorAll(CLICKABLE)].find((each) => each.innerText === text)?.click(), 50);
}

if (!line.observer) {
    line.observer = new MutationObserver(() => line.inFlight && advance());
    line.observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-drawn"] });
    // A click on a page that is about to be redrawn would act on the value before, so it waits.
    document.addEventListener("click", (event) => {
        const target = event.target.closest?.(CLICKABLE);
        if (!isBusy() || !target?.innerText || target.closest("[role=menu]")) return;
        event.preventDefault();
        event.stopPropagation();
        line.click = target.innerText;
    }, true);
}

export default function ({ data, parentElement, setStateValue }) {
    const slider = parentElement.querySelector(".live-slider");
    const [range, box] = slider.querySelectorAll("input");
    const speak = (text) => range.setAttribute("aria-valuetext", text);
    const resume = () => {
        clearTimeout(line.pause);
        line.pause = null;
        advance();
    };
    const tell = (message) => {
        line.waiting.set(slider, message);
        // Where the page has a frame for this stop, the server need only hear where the thumb comes to rest.
        const isShown = data.framed && "stop" in message && window.selectiveFrames?.(message.stop);
        clearTimeout(line.pause);
        line.pause = isShown ? setTimeout(resume, PAUSE_MS) : null;
        if (!isShown) window.selectiveFrames?.(-1);
        advance();
    };
    range.onpointerup = range.onblur = resume;
    slider.data = data;
    slider.send = (message) => setStateValue("message", message);
    // While the visitor is ahead of the server, its older value must not pull the thumb back.
    slider.show = () => {
        if (isBusy()) return;
        const { texts, place, text } = slider.data;
        range.max = texts.length - 1;
        range.value = place;
        speak(text);
        if (!slider.isTyping) box.value = text;
    };
    slider.querySelector("span").textContent = data.label;
    slider.querySelector("small").textContent = data.error;
    slider.title = data.about;
    range.setAttribute("aria-label", data.label);
    box.setAttribute("aria-label", `Exact value: ${data.label}`);
    range.disabled = box.disabled = data.disabled;
    range.oninput = () => {
        speak((box.value = slider.data.texts[range.valueAsNumber]));
        tell({ stop: range.valueAsNumber });
    };
    range.onkeydown = (event) => {
        // From a typed value between two stops, the thumb is on the lower one, which a step down must not skip.
        const { texts, place, text } = slider.data;
        if (isBusy() || texts[place] === text || !["ArrowLeft", "ArrowDown"].includes(event.key)) return;
        event.preventDefault();
        range.oninput();
    };
    box.oninput = () => (slider.isTyping = true);
    box.onchange = () => {
        slider.isTyping = false;
        tell({ text: box.value });
    };
    box.onblur = () => (slider.isTyping = false);
    slider.show();
    if (line.inFlight) advance();
}
