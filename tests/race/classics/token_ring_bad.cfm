<!--- Stations copy their neighbour without waiting for the token, so the ring disagrees if they all ran, out of order, before the monitor. --->
<cfscript>
request.ring = { x1: 1, x2: 2, x3: 1, done1: false, done2: false, done3: false };
thread name="station1" {
	lock name="ring" timeout=60 {
		request.ring.x1 = (request.ring.x3 + 1) % 4;
		request.ring.done1 = true;
	}
}
thread name="station2" {
	lock name="ring" timeout=60 {
		request.ring.x2 = request.ring.x1;
		request.ring.done2 = true;
	}
}
thread name="station3" {
	lock name="ring" timeout=60 {
		request.ring.x3 = request.ring.x2;
		request.ring.done3 = true;
	}
}
thread name="monitor" {
	lock name="ring" timeout=60 {
		if (request.ring.done1 && request.ring.done2 && request.ring.done3) {
			if (request.ring.x1 != request.ring.x2 || request.ring.x2 != request.ring.x3) throw(message="the ring disagrees");
		}
	}
}
thread action="join" name="station1,station2,station3,monitor" throwOnError=true;
writeOutput("ok");
</cfscript>
