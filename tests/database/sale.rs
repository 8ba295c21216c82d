//! The stock sale, on two real `cfmini serve` processes that share one database.

use crate::client::{Served, together};
use crate::support::{Site, repository};
use crate::{Backend, File, MySql, Postgres, Suite};

const STOCK: usize = 60;
const BUYERS: usize = 8;

/// Overselling takes luck. It is all but certain in one sale, and this allows for a busy machine.
const MOST_SALES: usize = 50;

pub fn add(suite: &mut Suite) {
    suite.add_on(&[File, Postgres, MySql], "two_servers_oversell_with_cflock_alone", two_servers);
}

/// How many times buyers got `answer` from `page`, each asking until it got something else.
fn rush(shops: &[Served], page: &str, answer: &str) -> usize {
    shops[0].text(&format!("/setup.cfm?stock={STOCK}"));
    let buy = |buyer: usize| {
        let answers =
            std::iter::repeat_with(|| shops[buyer % shops.len()].text(&format!("/{page}")));
        answers.take_while(|it| it.trim() == answer).count()
    };
    together(BUYERS, buy).into_iter().sum()
}

fn two_servers(backend: Backend) {
    let folder = Site::empty();
    let datasource = format!("--datasource=shop={}", backend.url(folder.path()));
    let shops =
        [(); 2].map(|()| Served::start(Site::empty(), &repository("samples/sale"), &[&datasource]));

    assert_eq!(rush(&shops[..1], "buy_cflock.cfm", "sold"), STOCK);
    assert!((0..MOST_SALES).any(|_| rush(&shops, "buy_cflock.cfm", "sold") > STOCK));
    for page in ["buy_atomic.cfm", "buy_for_update.cfm"] {
        assert_eq!(rush(&shops, page, "sold"), STOCK, "{page}");
        assert_eq!(
            shops[1].text("/report.cfm").trim(),
            format!("stock=0 sold={STOCK} orders=0"),
            "{page}"
        );
    }
    assert_eq!(rush(&shops, "submit_unique.cfm", "ordered"), 1);
}
