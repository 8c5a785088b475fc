// Shows the frame that Python worked out for a stop of ε, without waiting for the server. Nothing is calculated here.
const IDLE_MS = 600;

export default function ({ data, parentElement, setStateValue }) {
    const panel = parentElement.querySelector(".frame");

    function show(stop) {
        const frame = data.frames[stop];
        const input = document.getElementById("preview_stop");
        if (!input || (stop >= 0 && !frame)) return false;
        panel.closest(".st-key-summary").classList.toggle("previewing", stop >= 0);
        if (frame) {
            panel.querySelector("h3").textContent = frame.sentence;
            panel.querySelector("p").textContent = data.caption;
            panel.querySelectorAll("dl").forEach((figure, index) =>
                [...figure.children].forEach((part, place) => (part.textContent = frame.figures[index][place])));
        }
        if (input.valueAsNumber !== stop) {
            input.value = stop;
            input.dispatchEvent(new Event("input"));
        }
        return true;
    }

    window.selectiveFrames = (stop) => panel.isConnected && show(stop);
    clearTimeout(panel.timer);
    if (!data.frames.length) {
        show(-1);
        const ask = () => {
            if (!panel.isConnected) return;
            // Asking breaks off a run in progress, which may be acting on a click or an upload.
            const isIdle = document.querySelector("[data-test-script-state=notRunning]");
            if (!isIdle || window.selectiveLine?.inFlight) panel.timer = setTimeout(ask, IDLE_MS);
            else setStateValue("wanted", data.key);
        };
        panel.timer = setTimeout(ask, IDLE_MS);
    }
}
