//! Marks as one web page that needs no other file.

use super::{by_task, summary};
use crate::{examiner::Marked, marking::Mark, previews::Comparison};

const TITLES: [&str; 9] = [
    "Homogeneous coordinates",
    "Rotation and projection",
    "Triangles and the depth buffer",
    "Interpolation and shading",
    "Bézier curves",
    "Camera rays and triangles",
    "The bounding volume hierarchy",
    "Path tracing",
    "The rope",
];

/// The page, with each function's mark, its smallest failing case and its pictures.
pub fn html(heading: &str, marks: &[Marked]) -> String {
    let (mut overview, mut sections) = (String::new(), String::new());
    for (task, marks) in by_task(marks) {
        let title = format!("{task}. {}", TITLES[usize::from(task)]);
        let link = |Marked { exercise, mark, .. }: &Marked| {
            format!(
                r##"<a class="{}" href="#{1}" title="{2}">{1}</a> "##,
                class(mark),
                exercise.name,
                mark.label()
            )
        };
        overview += &format!("<dt>{title}</dt><dd>{}</dd>\n", String::from_iter(marks.iter().map(link)));
        let articles = String::from_iter(marks.iter().map(article));
        sections += &format!(
            "<section><h2>{title}</h2><p><code>{}</code></p>\n{articles}</section>\n",
            escaped(&marks[0].file)
        );
    }
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{heading}: {summary}</title>
<style>{style}</style>
<h1>{heading}</h1>
<p>{summary}. Each picture uses one of your functions, and right answers for the rest.</p>
<nav><dl>{overview}</dl></nav>
{sections}</html>
"#,
        heading = escaped(heading),
        summary = summary(marks),
        style = include_str!("page.css"),
    )
}

fn class(mark: &Mark) -> String {
    mark.status().replace(' ', "-")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Escapes `text`, and sets what is between backticks as code.
fn with_code(text: &str) -> String {
    let piece = |(i, piece)| {
        if i % 2 == 1 { format!("<code>{}</code>", escaped(piece)) } else { escaped(piece) }
    };
    text.split('`').enumerate().map(piece).collect::<Vec<String>>().concat()
}

fn article(Marked { exercise, mark, comparison, .. }: &Marked) -> String {
    let details = match mark {
        Mark::Right => String::new(),
        Mark::NotStarted(pointer) => format!("<p>{}</p>", with_code(pointer)),
        Mark::Wrong(failure) => {
            let row = |(label, text): (&str, &str)| {
                let text = if label == "hint" { with_code(text) } else { escaped(text) };
                format!(r#"<dt>{label}</dt><dd class="{label}">{text}</dd>"#)
            };
            format!("<dl>{}</dl>", String::from_iter(failure.rows().map(row)))
        }
    };
    format!(
        "<article id=\"{name}\"><h3><span class=\"{}\">{}</span> <code>{name}</code>{}</h3>{details}{}</article>\n",
        class(mark),
        mark.label(),
        if exercise.bonus { " <small>bonus</small>" } else { "" },
        comparison.as_ref().map(figures).unwrap_or_default(),
        name = exercise.name,
    )
}

fn figures(Comparison { yours, expected, difference }: &Comparison) -> String {
    let figure = |(caption, png): (&str, &String)| {
        let image = format!(r#"<img alt="{caption}" src="data:image/png;base64,{}">"#, escaped(png));
        format!("<figure>{image}<figcaption>{caption}</figcaption></figure>")
    };
    let all = [("yours", yours), ("expected", expected), ("difference, 4 times brighter", difference)];
    format!(r#"<div class="pictures">{}</div>"#, String::from_iter(all.map(figure)))
}
