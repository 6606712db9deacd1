"""The log stays where it is while a line is changed."""


def test_opening_and_changing_a_line_does_not_scroll_the_log(new_phone, table):
    table.log(*[{"type": "shuffle"}] * 30)
    phone = new_phone().act_for(table).open(f"/t/{table.code}/log")
    phone.tap(phone.page.locator("#line-28 a"))
    phone.tap("Remove it").reaches(31)
    assert phone.page.evaluate("scrollY") == 0
