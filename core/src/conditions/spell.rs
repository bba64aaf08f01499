//! Writes a condition as the expression of an `#if`: a sum of products such as `A && B || C`, or
//! the negation of one.

use super::unknown::Test;
use super::{Choices, Condition, Conditions, UnknownId};

/// A conjunction, which restricts each of some unknowns to a set of values.
type Product = Vec<(UnknownId, Choices)>;

/// The first limit on the number of terms. If that is too few, the limit is multiplied by this.
const TERMS: usize = 16;

impl Conditions {
    /// An expression that is true in every configuration of `yes`, and false in every one of `no`.
    /// In other configurations it may be either. Neither set may be empty.
    pub fn expression(&self, yes: Condition, no: Condition) -> String {
        // The expression may need exponentially many terms where its negation needs few, or vice
        // versa.
        let mut most = TERMS;
        loop {
            let negated = self.sum(no, yes, most).map(|text| format!("!({text})"));
            let both = self.sum(yes, no, most).into_iter().chain(negated);
            if let Some(shorter) = both.min_by_key(String::len) {
                return shorter;
            }
            most *= TERMS;
        }
    }

    /// A sum of products that covers `yes` and avoids `no`, unless that takes more than `most`
    /// terms.
    fn sum(&self, yes: Condition, no: Condition, most: usize) -> Option<String> {
        let mut terms: Vec<(String, Condition)> = Vec::new();
        let mut left = yes;
        while left != Condition::NEVER && !self.are_exhausted() {
            if terms.len() == most {
                return None;
            }
            let (text, covered) = self.term(left, no);
            left = self.without(left, covered);
            terms.push((text, covered));
        }
        // Remove the terms that later ones have made redundant.
        for index in (0..terms.len()).rev() {
            let term = terms.remove(index);
            if !self.implies(yes, self.any(terms.iter().map(|&(_, covered)| covered))) {
                terms.insert(index, term);
            }
        }
        let texts: Vec<String> = terms.into_iter().map(|(text, _)| text).collect();
        Some(texts.join(" || "))
    }

    /// A product that covers part of `yes`, and has as few factors as it can without overlapping
    /// `no`. Returns its text, and the configurations that it covers.
    fn term(&self, yes: Condition, no: Condition) -> (String, Condition) {
        let mut product = self.satisfying_product(yes);
        for index in (0..product.len()).rev() {
            let factor = product.remove(index);
            if self.meet(self.product(&product), no) {
                product.insert(index, factor);
            }
        }
        let mut texts = Vec::new();
        for index in 0..product.len() {
            let (unknown, _) = product.remove(index);
            let (text, choices) = self.widest_test(unknown, self.product(&product), yes, no);
            product.insert(index, (unknown, choices));
            let needs_parentheses = product.len() > 1 && text.contains("||");
            texts.push(if needs_parentheses {
                format!("({text})")
            } else {
                text
            });
        }
        (texts.join(" && "), self.product(&product))
    }

    /// The shortest test of one unknown that, together with the factors `others`, still avoids
    /// `no`.
    fn widest_test(&self, id: UnknownId, others: Condition, yes: Condition, no: Condition) -> Test {
        let unknown = self.0.borrow().unknowns[id].clone();
        let with = |choice| self.and(others, self.is(&unknown, Choices::one(choice)));
        let allowed = unknown.choices_where(|choice| !self.meet(with(choice), no));
        let needed =
            unknown.choices_where(|choice| allowed.has(choice) && self.meet(with(choice), yes));
        unknown.test(needed, allowed)
    }

    /// The tests along one path through the diagram from `condition` to `ALWAYS`.
    fn satisfying_product(&self, mut condition: Condition) -> Product {
        let (diagram, mut product) = (self.0.borrow(), Vec::new());
        while let Some(node) = diagram.node(condition) {
            let mut children = node.children.iter().copied();
            let first = children.find(|&child| child != Condition::NEVER);
            condition = first.expect("the children of a node are not all the same");
            let unknown = &diagram.unknowns[node.unknown];
            product.push((
                node.unknown,
                unknown.choices_where(|choice| node.children[choice] == condition),
            ));
        }
        product
    }

    fn product(&self, product: &Product) -> Condition {
        let mut whole = Condition::ALWAYS;
        for &(unknown, choices) in product.iter().rev() {
            let factor = self.0.borrow_mut().literal(unknown, choices);
            whole = self.and(factor, whole);
        }
        whole
    }
}
