component {
	function init() { variables.jobs = []; variables.lockName = "jobs" & createUUID(); return this; }
	void function push(required struct job) { lock name=variables.lockName timeout=30 { variables.jobs.append(arguments.job); } }
	function take() { lock name=variables.lockName timeout=30 { if (variables.jobs.len()) return variables.jobs.pop(); } }
}
