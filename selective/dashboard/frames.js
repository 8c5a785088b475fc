// Shows the frame that Python worked out for a stop of ε or δ, without waiting for the server. Nothing is calculated here.
const IDLE_MS = 600;

export default function ({ data, parentElement, setStateValue }) {
    const panel = parentElement.querySelector(".frame");

    // Without a slider's name, it goes back to the page's own result.
    function show(name, stop) {
        const frame = data.frames[name]?.[stop];
        const input = document.getElementById("preview_stop");
        if (!input || (name && !frame)) return false;
        panel.closest(".st-key-summary").classList.toggle("previewing", Boolean(frame));
        if (frame) {
            panel.querySelector("h3").textContent = frame.sentence;
            panel.querySelector("p").textContent = data.caption;
            panel.querySelectorAll("dl").forEach((figure, index) =>
                [...figure.children].forEach((part, place) => (part.textContent = frame.figures[index][place])));
        }
        const number = frame?.number ?? -1;
        if (input.valueAsNumber !== number) {
            input.value = number;
            input.dispatchEvent(new Event("input"));
        }
        return true;
    }

    window.selectiveFrames = (name, stop) => panel.isConnected && show(name, stop);
    clearTimeout(panel.timer);
    if (!Object.keys(data.frames).length) show(null);
    if (data.lacking) {
        const ask = () => {
            if (!panel.isConnected) return;
            // Asking breaks off a run in progress, which may be acting on a click or an upload. The answer would slow a drag.
            const isIdle = document.querySelector("[data-test-script-state=notRunning]") && !document.querySelector(":is(.live-slider input, button):active");
            const { inFlight, waiting } = window.selectiveLine ?? {};
            if (!isIdle || inFlight || waiting?.size) panel.timer = setTimeout(ask, IDLE_MS);
            else setStateValue("wanted", data.lacking);
        };
        panel.timer = setTimeout(ask, IDLE_MS);
    }
}
