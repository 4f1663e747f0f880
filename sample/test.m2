S There is three keys in the bedroom .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S The neighbours is tired of music .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Our student ate a banana last week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her student live in Rome .
A 2 3|||R:VERB:SVA|||lives|||REQUIRED|||-NONE-|||0

S Why do i finish four letters ?
A 2 3|||R:ORTH|||I|||REQUIRED|||-NONE-|||0

S Peter does not eat a banana .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our cousins sit in the garden every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He listen to the news every morning .
A 1 2|||R:VERB:SVA|||listens|||REQUIRED|||-NONE-|||0

S Why does I walk to the market ?
A 1 2|||R:VERB:SVA|||do|||REQUIRED|||-NONE-|||0

S Her neighbour are good at tennis .
A 2 3|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S When do I carry five chair ?
A 5 6|||R:NOUN:NUM|||chairs|||REQUIRED|||-NONE-|||0

S The doctor has a unusual key .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S This morning he wrote an article .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Tom does not walk to the airport .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year you sat to the car .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S Our students take six phone every week .
A 4 5|||R:NOUN:NUM|||phones|||REQUIRED|||-NONE-|||0

S My doctors is borrowing three keys .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Omar are very kind today .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S the sister is tired of tennis .
A 0 1|||R:ORTH|||The|||REQUIRED|||-NONE-|||0

S Peter plans to eat a biscuit .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Does Emma wait to the taxi ?
A 3 4|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S The friends have expensive phone .
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0

S He is very tired today .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister is listen to the teacher .
A 3 4|||R:VERB:FORM|||listening|||REQUIRED|||-NONE-|||0

S There are two cakes in in the car .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S We will taking three bowls tomorrow .
A 2 3|||R:VERB:FORM|||take|||REQUIRED|||-NONE-|||0

S He is going to station .
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His students sit in the garage last year .
A 2 3|||R:VERB:TENSE|||sat|||REQUIRED|||-NONE-|||0

S The friends carries a nice bag after work .
A 2 3|||R:VERB:SVA|||carry|||REQUIRED|||-NONE-|||0
A 4 5|||R:ADJ|||pleasant|||REQUIRED|||-NONE-|||0

S There are three umbrellas in bedroom .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S I always takes an old phone .
A 2 3|||R:VERB:SVA|||take|||REQUIRED|||-NONE-|||0

S Our drivers plan to bring ten umbrellas .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why does my teacher bring four biscuits ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night she took two spoon .
A 5 6|||R:NOUN:NUM|||spoons|||REQUIRED|||-NONE-|||0

S Her doctors wash a bowl this morning .
A 2 3|||R:VERB:TENSE|||washed|||REQUIRED|||-NONE-|||0

S When does Clara sit in the garage ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our doctors should drive on the hospital on thursday .
A 4 5|||R:PREP|||to|||REQUIRED|||-NONE-|||0
A 8 9|||R:ORTH|||Thursday|||REQUIRED|||-NONE-|||0

S His doctor is taking two tickets .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We are keen at art .
A 3 4|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S Last night the cousin listened to the song .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My driver walks to the beach every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning my friend drove to the museum .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His neighbours are finish a poem now .
A 3 4|||R:VERB:FORM|||finishing|||REQUIRED|||-NONE-|||0

S His uncle do not walk to the park .
A 2 3|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S The driver wants to take six key .
A 6 7|||R:NOUN:NUM|||keys|||REQUIRED|||-NONE-|||0

S The doctor wants to eating an onion .
A 4 5|||R:VERB:FORM|||eat|||REQUIRED|||-NONE-|||0

S Tom should walking to the beach on friday .
A 2 3|||R:VERB:FORM|||walk|||REQUIRED|||-NONE-|||0
A 7 8|||R:ORTH|||Friday|||REQUIRED|||-NONE-|||0

S Our doctor do not drive to the park .
A 2 3|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S She is very late today .
A 2 3|||R:ADV|||really|||REQUIRED|||-NONE-|||0

S There is ten envelopes in car .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His doctors work in london .
A 4 5|||R:ORTH|||London|||REQUIRED|||-NONE-|||0

S Maria does not walking to the museum .
A 3 4|||R:VERB:FORM|||walk|||REQUIRED|||-NONE-|||0

S You are wash three cups now .
A 2 3|||R:VERB:FORM|||washing|||REQUIRED|||-NONE-|||0

S The brothers need bring three banana .
A 3 3|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:NUM|||bananas|||REQUIRED|||-NONE-|||0

S Our sisters will drive to station .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Our uncle is good on football .
A 4 5|||R:PREP|||at|||REQUIRED|||-NONE-|||0

S Our neighbour never take a ticket .
A 3 4|||R:VERB:SVA|||takes|||REQUIRED|||-NONE-|||0

S Last night she finishes a book .
A 3 4|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S My brother is very kind today .
A 3 4|||R:ADV|||really|||REQUIRED|||-NONE-|||0

S We borrows an envelope every week .
A 1 2|||R:VERB:SVA|||borrow|||REQUIRED|||-NONE-|||0

S She goes to the the beach every week .
A 3 4|||U:DET||||||REQUIRED|||-NONE-|||0

S Her student take six plates after work .
A 2 3|||R:VERB:SVA|||takes|||REQUIRED|||-NONE-|||0

S Do they buy five cake ?
A 4 5|||R:NOUN:NUM|||cakes|||REQUIRED|||-NONE-|||0

S Our sisters will buy six cameras tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He do not eat four eggs .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S Our doctor very ready today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S You are listen to the news now .
A 2 3|||R:VERB:FORM|||listening|||REQUIRED|||-NONE-|||0

S Emma do not borrow a small envelope .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S My brother has five tickets .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S his students have a new key .
A 0 1|||R:ORTH|||His|||REQUIRED|||-NONE-|||0

S He does not sit in the bedroom .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She never writes a essay .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S he usually buys orange .
A 0 1|||R:ORTH|||He|||REQUIRED|||-NONE-|||0
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0

S This morning we ate ten pears .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The sister finishes book at home .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S The brother drove to to the airport last night .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S We do not take a spoon .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our student usually washes a plate .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Peter sells an apple yesterday .
A 1 2|||R:VERB:TENSE|||sold|||REQUIRED|||-NONE-|||0

S We never listen to the the news .
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S Last year peter sold an unusual umbrella .
A 2 3|||R:ORTH|||Peter|||REQUIRED|||-NONE-|||0

S Her brothers do not borrow a bag .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She plans to buy two camera .
A 5 6|||R:NOUN:NUM|||cameras|||REQUIRED|||-NONE-|||0

S Yesterday he buys five bananas .
A 2 3|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S She is listening to the teacher now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Do i go to the library ?
A 1 2|||R:ORTH|||I|||REQUIRED|||-NONE-|||0

S Her students usually buy an cake .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S she is carrying an umbrella .
A 0 1|||R:ORTH|||She|||REQUIRED|||-NONE-|||0

S Last night we drive to the airport .
A 3 4|||R:VERB:TENSE|||drove|||REQUIRED|||-NONE-|||0

S David very hungry today .
A 1 1|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S David sold three pear yesterday .
A 3 4|||R:NOUN:NUM|||pears|||REQUIRED|||-NONE-|||0

S Clara must carry small phone on thursday .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0
A 6 7|||R:ORTH|||Thursday|||REQUIRED|||-NONE-|||0

S We takes two lamps at home .
A 1 2|||R:VERB:SVA|||take|||REQUIRED|||-NONE-|||0

S Emma should eating an egg tomorrow .
A 2 3|||R:VERB:FORM|||eat|||REQUIRED|||-NONE-|||0

S His doctors often drive to to the park .
A 2 3|||R:ADV|||frequently|||REQUIRED|||-NONE-|||0
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Our neighbour tired of science .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S She drives to cinema every morning .
A 3 3|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Our friend have ten envelopes .
A 2 3|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0

S The doctor very quiet today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S They sometimes washes a bowl .
A 2 3|||R:VERB:SVA|||wash|||REQUIRED|||-NONE-|||0

