//! Rust's patterns in arms and binds.

use koru::koru;

koru! {
    tor notes { n: usize }
    ! note String
    ! entry { key: String, value: Vec<u8> }
    | last { text: String, n: usize }

    notes = note(n.to_string()) |> entry(key: "k".into(), value: vec![1]) => last { text: "end".into(), n }
}

#[test]
fn a_pattern_may_start_with_a_lower_case_path() {
    let rank = |kind: std::io::ErrorKind, n: u8| {
        koru! {
            { kind }
            | std::io::ErrorKind::NotFound -> 0
            | _ |> { n }
                | u8::MAX -> 1
                | <u8>::MIN -> 2
                | ..10 -> 3
                | _ -> 4
        }
    };
    assert_eq!(rank(std::io::ErrorKind::NotFound, 0), 0);
    assert_eq!([255, 0, 9, 10].map(|n| rank(std::io::ErrorKind::Other, n)), [1, 2, 3, 4]);
}

#[test]
fn a_record_pattern_takes_binding_modes_and_a_rest() {
    let text = koru! {
        notes(n: 1)
        ! note _ |> _
        ! entry { ref key, .. } |> assert_eq!(key, "k")
        | last { mut text, .. } |> { text.push('!') } -> text
    };
    assert_eq!(text, "end!");
}

#[test]
fn each_arm_of_a_pulse_sees_a_payload_that_no_earlier_one_moved() {
    let (mut sizes, mut kept) = (Vec::new(), Vec::new());
    koru! {
        notes(n: 42)
        ! note text |> { sizes.push(text.len()) }
        ! note text |> { kept.push(text) }
        ! note _ |> { sizes.push(0) }
        ! entry { key, value } |> { sizes.push(key.len() + value.len()) }
        ! entry e |> { kept.push(e.key) }
        | last _ |> _
    }
    assert_eq!(sizes, [2, 0, 2]);
    assert_eq!(kept, ["42", "k"]);
}
