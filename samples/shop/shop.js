const SHOPPERS = 200;
const crowdButtons = document.querySelectorAll(".crowd");

async function ask(url, options) {
	const response = await fetch(url, options);
	if (!response.ok) throw new Error(`status ${response.status}`);
	return response;
}

async function refreshBooks() {
	const books = await (await ask("books.cfm")).json();
	for (const figure of ["stock", "sold", "lost"]) {
		document.getElementById(figure).textContent = books[figure];
	}
	return books;
}

function show(form, verdict, text) {
	Object.assign(form.querySelector("output"), { className: verdict, textContent: text });
}

/** A crowd's own result is the change in the books, provided that nothing else changed them. */
function judge(visits, before, after) {
	const failed = visits.filter((visit) => visit.status == "rejected");
	const sold = visits.filter((visit) => visit.value?.includes("Thank you")).length;
	const taken = before.stock - after.stock;
	if (failed.length) {
		return ["failed", `${failed.length} of ${SHOPPERS} requests failed (${failed[0].reason.message}).`];
	}
	if (after.delivery != before.delivery) {
		return ["unclear", `This crowd bought ${sold} mugs, but the shop was restocked meanwhile. Send another.`];
	}
	if (after.sold - before.sold != sold) {
		return ["unclear", `This crowd bought ${sold} mugs, but others were buying too. Send another.`];
	}
	const soldOut = sold < SHOPPERS ? ` The other ${SHOPPERS - sold} found the shop sold out.` : "";
	const result = `This crowd bought ${sold} mugs, and the stock fell by ${taken}. Lost updates: ${sold - taken}.`;
	return [sold == taken ? "right" : "wrong", result + soldOut];
}

async function sendCrowd(form) {
	crowdButtons.forEach((button) => (button.disabled = true));
	show(form, "busy", "Shopping…");
	try {
		const before = await refreshBooks();
		const shop = async () => (await ask(form.action, { method: "POST" })).text();
		const visits = await Promise.allSettled(Array.from({ length: SHOPPERS }, shop));
		show(form, ...judge(visits, before, await refreshBooks()));
	} catch (error) {
		show(form, "failed", `The request for the books failed (${error.message}).`);
	}
	crowdButtons.forEach((button) => (button.disabled = false));
}

async function restock(form) {
	document.querySelectorAll("output:not(.busy)").forEach((output) => show(output.form, "", ""));
	try {
		await ask(form.action, { method: "POST" });
		await refreshBooks();
	} catch (error) {
		show(form, "failed", `Restocking failed (${error.message}).`);
	}
}

crowdButtons.forEach((button) => button.addEventListener("click", () => sendCrowd(button.form)));
document.getElementById("restock").addEventListener("submit", (event) => {
	event.preventDefault();
	restock(event.target);
});
