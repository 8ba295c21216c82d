component {
	this.name = "heavy_start";
	function onApplicationStart() {
		application.coupons = {};
		for (var i = 1; i <= 1000; i++) application.coupons["C#i#"] = { used: false, value: i % 50, label: "Coupon #i#" };
	}
}
