#include "base/json/json.h"
#include "base/json/json_tree.h"
#include "base/json/json_write.h"
#include "base/text/text.h"
#include "tests/support/check.h"

static Json parsed(const char *text)
{
    Json value;
    CHECK(json_parse(str_from(text), &value, NULL));
    return value;
}

TEST(refuses_what_is_not_json)
{
    const char *bad[] = {"",      "{",      "[1,]",  "{'a':1}", "NaN",       "01",      "1.",
                         "-",     "\"\n\"", "tru",   "{} x",    "\"\\x\"",   "{\"a\"}", "\"\\u12\"",
                         "[1 2]", "1e",     "/**/1", "\"a",     "{\"a\":1,}"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Json value;
        check_context(str_from(bad[i]));
        CHECK(!json_parse(str_from(bad[i]), &value, NULL));
    }
}

TEST(ambiguous_keys_are_refused_however_spelled)
{
    const char *bad[] = {"{\"a\":1,\"a\":2}", "{\"a\":1,\"\\u0061\":2}", "{\"a\\u0000x\":1}",
                         "[{\"x\":{\"é\":1,\"\\u00e9\":2}}]"};
    Json value;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK(json_parse(str_from(bad[i]), &value, NULL));
        CHECK(!json_parse_unambiguous(str_from(bad[i]), &value, NULL));
    }
    CHECK(json_parse_unambiguous(STR("{\"a\":{\"a\":1},\"b\":{\"a\":2}}"), &value, NULL));
}

TEST(a_repeat_is_found_among_many_keys)
{
    Buf text = buf_new(arena);
    json_open_object(&text, NULL);
    for (int i = 0; i < 5000; i++)
        json_put_int(&text, arena_format(arena, "k%d", i).ptr, i);
    json_close_object(&text);
    Json value;
    CHECK(json_parse_unambiguous(buf_str(&text), &value, NULL));
    text.len--;
    buf_add(&text, STR(",\"k77\":0}"));
    CHECK(!json_parse_unambiguous(buf_str(&text), &value, NULL));
}

TEST(depth_is_limited)
{
    for (int depth = JSON_MAX_DEPTH; depth <= JSON_MAX_DEPTH + 1; depth++) {
        Buf text = buf_new(arena);
        for (int i = 0; i < 2 * depth; i++)
            buf_add_char(&text, i < depth ? '[' : ']');
        Json value;
        CHECK(json_parse(buf_str(&text), &value, NULL) == (depth == JSON_MAX_DEPTH));
    }
}

TEST(looks_up_through_space_and_escapes)
{
    Json value = parsed(" { \"s\" : \"}\\\\\" , \"l\\u0069st\" : [ 1 , {\"x\": true } , -7 ] } ");
    CHECK_STR(json_get_string(arena, value, "s"), "}\\");
    CHECK(json_is_true(json_at(value, "list.1.x")));
    CHECK_INT(json_int(json_at(value, "list.2"), 0), -7);
    CHECK(!json_exists(json_at(value, "list.3.x")));
    Json picked[3];
    json_pick(value, "list none s", picked);
    CHECK_INT(json_count(picked[0]), 3);
    CHECK(!json_exists(picked[1]) && json_is(picked[2], "}\\"));
}

TEST(strings_keep_nuls_and_pairs)
{
    CHECK_SAME(json_string(arena, parsed("\"a\\u0000b\"")), STR("a\0b"));
    CHECK_STR(json_string(arena, parsed("\"\\ud836\\udc00\"")), "\xF0\x9D\xA0\x80");
    CHECK_STR(json_string(arena, parsed("\"\\ud800x\"")), UTF8_REPLACEMENT "x");
}

TEST(copies_are_compact_and_valid)
{
    Buf out = buf_new(arena);
    json_put_value(&out, NULL, parsed("{ \"a\" :\n[ \"\xC0\xAF\", \"\\udc00\" , 1.5e3 ] }"));
    CHECK_STR(buf_str(&out),
              "{\"a\":[\"" UTF8_REPLACEMENT UTF8_REPLACEMENT "\",\"" UTF8_REPLACEMENT "\",1.5e3]}");
}

TEST(random_text_round_trips_and_json_c_agrees)
{
    for (int round = 0; round < 2000; round++) {
        Buf text = buf_new(arena), out = buf_new(arena);
        for (size_t left = check_random(40); left > 0; left--)
            utf8_encode(&text, (uint32_t)check_random(check_random(4) ? 0x80 : 0xD000));
        json_quote(&out, buf_str(&text));
        Json value;
        CHECK(json_parse(buf_str(&out), &value, NULL));
        CHECK_SAME(json_string(arena, value), buf_str(&text));
        CHECK(json_is_str(value, buf_str(&text)));
        json_object *tree = json_tree_from(value);
        Str theirs = {json_object_get_string(tree), (size_t)json_object_get_string_len(tree)};
        CHECK_SAME(theirs, buf_str(&text));
        json_object_put(tree);
    }
}
