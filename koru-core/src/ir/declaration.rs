//! A contract as Koru text.

use super::{Branch, Need, Tor};

fn branch(marker: char, branch: &Branch) -> String {
    let need = match branch.need {
        Need::Required => "",
        Need::Optional => "?",
        Need::Panics => "?!",
    };
    format!("{marker} {need}{}{}", branch.name, branch.ty().map(|ty| format!(" {ty}")).unwrap_or_default())
}

impl Tor {
    /// The header and each branch, each on a line.
    pub fn declaration(&self) -> String {
        let contract = &self.contract;
        let params: Vec<_> =
            contract.params.iter().map(|param| format!(" {}: {}", param.name, param.slot.ty)).collect();
        let result =
            |ending: &super::Ending| ending.result.as_ref().map(|slot| format!(" -> {}", slot.ty)).unwrap_or_default();
        let (asynchrony, close) =
            (if self.rust.is_async { "async " } else { "" }, if params.is_empty() { "}" } else { " }" });
        let mut text =
            format!("{asynchrony}tor {} {{{}{close}{}\n", self.name, params.join(","), result(&contract.ending));
        for effect in &contract.effects {
            let answers: String =
                effect.resume.branches.iter().map(|answer| format!(" {}", branch('|', answer))).collect();
            text += &format!("{}{}{answers}\n", branch('!', &effect.pulse), result(&effect.resume));
        }
        text.extend(contract.ending.branches.iter().map(|terminal| branch('|', terminal) + "\n"));
        text
    }
}
