<!--- Correct twin. The bug was: the audit expects the wrong balance, but looks only when both the deposit and the withdrawal came before it. Here it expects the right one. --->
<cfscript>
request.acct = { balance: 1, deposited: false, withdrawn: false };
thread name="audit" {
	lock name="account" timeout=60 {
		if (request.acct.deposited && request.acct.withdrawn) {
			if (request.acct.balance != 1 + 2 - 4) throw(message="the balance is wrong");
		}
	}
}
thread name="deposit" {
	lock name="account" timeout=60 {
		request.acct.balance += 2;
		request.acct.deposited = true;
	}
}
thread name="withdraw" {
	lock name="account" timeout=60 {
		request.acct.balance -= 4;
		request.acct.withdrawn = true;
	}
}
thread action="join" name="audit,deposit,withdraw" throwOnError=true;
writeOutput("ok");
</cfscript>
