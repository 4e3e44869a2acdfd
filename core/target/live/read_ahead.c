#include "core/target/live/read_ahead.h"

static struct LaneAnswers *same_but_for_lane(ReadAhead *ahead, Request request)
{
    for (struct LaneAnswers *known = ahead->kinds; known < ahead->kinds + COUNT(ahead->kinds); known++) {
        request.lane = known->request.lane;
        if (memcmp(&request, &known->request, sizeof request) == 0)
            return known;
    }
    return NULL;
}

static bool answer_of(const struct LaneAnswers *known, uint32_t wanted, Reader *answer)
{
    Reader in = reader_of(known->replies.at, known->replies.count);
    Reply reply = {0};
    for (int left = __builtin_popcount(known->lanes & ((2u << wanted) - 1)); left--;) {
        read_into(&in, &reply, sizeof reply);
        *answer = read_part(&in, reply.size);
    }
    return !in.overrun && reply.kind == REPLY_DONE;
}

bool read_ahead_ask(ReadAhead *ahead, Link *link, Request request, uint32_t valid, Reader *answer)
{
    Error ignored;
    struct LaneAnswers *known = same_but_for_lane(ahead, request);
    if (known && known->lanes >> request.lane & 1)
        return answer_of(known, request.lane, answer);
    bool in_sequence = known && request.lane > known->request.lane;
    known = known ? known : &ahead->kinds[ahead->oldest++ % COUNT(ahead->kinds)];
    known->request = request;
    known->lanes = request.lanes = in_sequence ? valid >> request.lane << request.lane : 1u << request.lane;
    buffer_cut(&known->replies, 0);
    if (link_ask(link, request, NULL, 0, &ignored) == REPLY_DONE)
        buffer_add(&known->replies, link->reply.at, link->reply.count);
    return answer_of(known, request.lane, answer);
}

void read_ahead_forget(ReadAhead *ahead)
{
    for (size_t i = 0; i < COUNT(ahead->kinds); i++)
        list_free(&ahead->kinds[i].replies);
    *ahead = (ReadAhead){0};
}
