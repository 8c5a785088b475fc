// Every control shares one line to the server: one message in flight, and only the latest value of each control waiting.
const line = (window.selectiveLine ??= { inFlight: null, waiting: new Map(), held: null, dismissed: null });
const PATIENCE_MS = 20000;
const PAUSE_MS = 300;
// What these save is worked out when the page is drawn, so it may be older than the last value typed.
const SAVING = "[data-testid=stDownloadButton] button, .st-key-use_certificate button";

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
        if (!slider.isConnected) continue;
        line.inFlight = { slider, id: Math.random().toString(36).slice(2), since: performance.now() };
        slider.send({ ...message, id: line.inFlight.id });
        setTimeout(advance, PATIENCE_MS);
        return;
    }
    showAll();
    // The chart takes a moment longer than the text to draw the page's own data.
    setTimeout(() => isBusy() || window.selectiveFrames?.(null), PAUSE_MS);
    const button = line.held;
    line.held = null;
    // If the typed value was refused, the button would save something else than was meant.
    if (button && !shownError()) setTimeout(() => button.isConnected && button.click(), 50);
}

const showAll = () => document.querySelectorAll(".live-slider").forEach((slider) => slider.show?.());

const shownError = () => document.querySelector(".live-slider small:not(:empty)");

// A refused text has given way to the value in force, so its error only needs to be seen once.
function dismissError() {
    const shown = shownError();
    if (!shown) return;
    line.dismissed = shown.closest(".live-slider").data.heard;
    shown.textContent = "";
}

if (!line.observer) {
    line.observer = new MutationObserver(() => line.inFlight && advance());
    line.observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-drawn"] });
    document.addEventListener("click", (event) => {
        const button = event.target.closest?.(SAVING);
        if (!button || !isBusy()) return;
        event.stopPropagation();
        line.held = button;
    }, true);
    for (const kind of ["click", "input"]) document.addEventListener(kind, dismissError, true);
    // A chart keeps the focus where it was, and a box applies its value only when it is left.
    document.addEventListener("pointerdown", ({ target }) => target.matches("canvas.marks") && document.activeElement.blur(), true);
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
        // A frame holds every other setting as the server last drew it.
        const isAlone = [line.inFlight?.slider ?? slider, ...line.waiting.keys()].every((each) => each === slider);
        line.waiting.set(slider, message);
        // Where the page has a frame for this stop, the server need only hear where the thumb comes to rest.
        const isShown = isAlone && "stop" in message && window.selectiveFrames?.(data.name, message.stop);
        clearTimeout(line.pause);
        line.pause = isShown ? setTimeout(resume, PAUSE_MS) : null;
        if (!isShown) window.selectiveFrames?.(null);
        advance();
    };
    range.onpointerup = range.onblur = resume;
    slider.data = data;
    slider.send = (message) => setStateValue("message", message);
    // While the visitor is ahead of the server, its older value must not pull the thumb back.
    slider.show = () => {
        if (isBusy()) return;
        const { texts, place, text, error, heard } = slider.data;
        range.max = texts.length - 1;
        range.value = place;
        speak(text);
        if (!slider.isTyping) box.value = text;
        slider.querySelector("small").textContent = heard === line.dismissed ? "" : error;
    };
    slider.querySelector("span").textContent = data.label;
    slider.title = data.about;
    range.hidden = !data.texts.length;
    range.setAttribute("aria-label", data.label);
    box.setAttribute("aria-label", range.hidden ? data.label : `Exact value: ${data.label}`);
    if (range.hidden) box.placeholder = data.about;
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
    const commit = () => {
        if (!slider.isTyping) return;
        slider.isTyping = false;
        tell({ text: box.value });
    };
    box.oninput = () => (slider.isTyping = true);
    box.onblur = commit;
    box.onkeydown = (event) => event.key === "Enter" && commit();
    slider.show();
    if (line.inFlight) advance();
}
