// Runs in the page. It scrolls and clicks, and remembers every link that the page has shown.
() => {
    const links = new Map();
    const firstHeight = document.documentElement.scrollHeight;
    const shownLinks = () => [...document.links].filter(link => /^https?:/.test(link.href));
    const noteLinks = () => shownLinks().forEach(link => links.set(link.href, link.textContent));
    const frame = () => new Promise(done => (requestAnimationFrame(done), setTimeout(done, 50)));
    let mostElements = 0;

    // The selector is "css=..." or "xpath=...". All that is around a text contains it, so the innermost counts.
    const select = selector => {
        if (selector.startsWith("css=")) return [...document.querySelectorAll(selector.slice(4))];
        const found = document.evaluate(selector.slice(6), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
        const all = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
        return all.filter((each, at) => !each.contains(all[at + 1] ?? null));
    };

    return {
        // A number that rises whenever the page has something that it never had before.
        size() {
            noteLinks();
            mostElements = Math.max(mostElements, document.getElementsByTagName("*").length);
            return mostElements + links.size;
        },

        // Down a screen at a time, as a jump could miss the element that triggers the loading. That is at the
        // end of the list, so no further from the bottom than the page was high at first.
        async scroll() {
            const bottom = document.documentElement.scrollHeight;
            const top = Math.max(0, bottom - firstHeight - 2 * innerHeight);
            const step = Math.max(0.9 * innerHeight, (bottom - top) / 100);
            for (let y = top; y < bottom + step; y += step) {
                scrollTo({ top: y, behavior: "instant" });
                await frame();
                noteLinks();
            }
            dispatchEvent(new Event("scroll"));  // also on a page that is too short to scroll
            for (const box of document.querySelectorAll("body, body *")) {
                if (box.scrollHeight > box.clientHeight) box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
            }
        },

        // Presses the first match that a person could press, and says whether there was one.
        click(selector) {
            const matches = select(selector);
            const button = matches.find(each => each.getClientRects().length && !each.disabled);
            for (const each of matches) each.setAttribute("data-bee-clicked", "");
            button?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, view: window }));
            return Boolean(button);
        },

        // Puts back the links that have vanished, adds the given ones, and counts the former.
        restoreLinks(more) {
            shownLinks().forEach(link => links.delete(link.href));
            const lost = links.size, box = Object.assign(document.createElement("div"), { hidden: true });
            more.forEach(href => links.set(href, ""));
            for (const [href, textContent] of links) {
                box.append(Object.assign(document.createElement("a"), { href, textContent }));
            }
            if (links.size) document.body?.append(box);
            return lost;
        },
    };
}
